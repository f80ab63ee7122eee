from matchmaker.celery import app
from matchmaker.connect import mail


@app.task
def send_mail() -> None:
    mail.send_due()
