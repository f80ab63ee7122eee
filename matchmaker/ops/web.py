"""What each of the web server's worker processes loads."""

from collections.abc import Callable

from matchmaker.processes import exit_with_parent


def application() -> Callable:
    exit_with_parent()
    from matchmaker import wsgi  # sets Django up, which the next import needs
    from matchmaker.ops.warming import warm_up

    warm_up()
    return wsgi.application
