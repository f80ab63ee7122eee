from matchmaker.celery import app
from matchmaker.training import runs


@app.task
def retrain_if_changed() -> None:
    runs.retrain_if_changed()


@app.task
def keep_snapshot_fresh() -> None:
    runs.keep_snapshot_fresh()
