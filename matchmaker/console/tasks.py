from matchmaker.celery import app
from matchmaker.console import files


@app.task
def delete_old_files() -> None:
    files.delete_old()
