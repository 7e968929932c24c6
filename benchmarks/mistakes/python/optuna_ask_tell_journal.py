import tempfile
import optuna
from optuna.distributions import FloatDistribution
from optuna.storages import JournalStorage
from optuna.storages.journal import JournalFileBackend

with tempfile.TemporaryDirectory() as folder:
    storage = JournalStorage(JournalFileBackend(f"{folder}/journal.log"))
    study = optuna.create_study(study_name="tuning", storage=storage, direction="maximize", load_if_exists=True)
    space = {"x": FloatDistribution(-3, 3)}
    for _ in range(8):
        trial = study.ask(fixed_distributions=space)
        study.tell(trial, -trial.params["x"] ** 2)
    study.add_trial(optuna.trial.create_trial(params={"x": 0.0}, distributions=space, value=0.0))
    loaded = optuna.load_study(study_name="tuning", storage=storage)
    assert len(loaded.trials) == 9
    assert loaded.best_params == {"x": 0.0}
