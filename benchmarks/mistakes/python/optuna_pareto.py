import optuna

def objective(trial):
    x = trial.suggest_float("x", 0, 2)
    return x**2, (x - 2) ** 2

study = optuna.create_study(directions=["minimize", "minimize"], sampler=optuna.samplers.NSGAIISampler(population_size=10, seed=1))
study.optimize(objective, n_trials=30, show_progress_bar=False)
frame = study.trials_dataframe(attrs=("number", "values", "params", "state"))
complete = study.get_trials(deepcopy=False, states=[optuna.trial.TrialState.COMPLETE])

assert len(complete) == 30 and len(study.best_trials) > 1
assert "params_x" in frame.columns
