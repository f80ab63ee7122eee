from matchmaker.celery import app
from matchmaker.safety import actions


@app.task
def forget_old_reports() -> None:
    actions.forget_old_reports()
