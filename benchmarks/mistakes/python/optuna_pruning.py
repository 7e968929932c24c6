import optuna

optuna.logging.set_verbosity(optuna.logging.WARNING)

def objective(trial):
    rate = trial.suggest_float("rate", 1e-3, 0.5, log=True)
    trial.set_user_attr("batch", trial.suggest_categorical("batch", [16, 32]))
    loss = 1.0
    for step in range(trial.suggest_int("epochs", 4, 10, step=2)):
        loss *= 1 - rate
        trial.report(loss, step)
        if trial.should_prune():
            raise optuna.TrialPruned()
    return loss

study = optuna.create_study(direction="minimize", sampler=optuna.samplers.TPESampler(seed=0, n_startup_trials=5), pruner=optuna.pruners.MedianPruner(n_warmup_steps=2))
study.enqueue_trial({"rate": 0.3, "batch": 16, "epochs": 10})
study.optimize(objective, n_trials=20, timeout=5)
assert study.best_value < 0.03
assert study.best_trial.user_attrs["batch"] in (16, 32)
