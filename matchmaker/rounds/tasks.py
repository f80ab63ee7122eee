from matchmaker.celery import app
from matchmaker.rounds import actions


@app.task
def sweep_rounds() -> None:
    actions.sweep()
