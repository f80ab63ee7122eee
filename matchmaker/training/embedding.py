"""Embedding the people who have changed since the snapshot, with the snapshot's own encoder."""

import numpy as np

from gnn.pipeline import Model
from matchmaker.matching.models import Embedding, Snapshot
from matchmaker.matching.serving import serving
from matchmaker.people.changes import changing
from matchmaker.people.models import Person
from matchmaker.training.loading import load_model
from matchmaker.training.runs import usable_models

BATCH = 200


class ChangeEmbedder:
    """Keeps the model in memory between calls. Several may run; they then do the same work twice."""

    def __init__(self) -> None:
        self._models: dict[int, Model | None] = {}

    def embed_some(self) -> int:
        """Embed the most recently changed people, so that nobody waits behind an import. Returns how many."""
        with serving() as live:
            snapshot, tables = live.snapshot, live.directory.tables
            model = snapshot and self._model(snapshot.model_version)
            waiting = np.flatnonzero(tables["revision"] > tables["embedded_revision"])
            if not (snapshot and model and len(waiting)):
                return 0
            rows = np.sort(waiting[np.argsort(-tables["revision"][waiting])[:BATCH]])
            vectors = model.embedder.embed(live.directory.graph, rows)
            embedded = list(
                zip(tables["pk"][rows].tolist(), tables["revision"][rows].tolist(), vectors, strict=True)
            )
        with changing() as revision:
            if not Snapshot.objects.filter(pk=snapshot.pk).exists():
                return 0
            present = set(
                Person.objects.filter(pk__in=[pk for pk, *_ in embedded]).values_list("pk", flat=True)
            )
            Embedding.objects.bulk_create(
                [
                    Embedding(
                        snapshot=snapshot,
                        person_id=pk,
                        person_revision=at,
                        vector=vector.tobytes(),
                        revision=revision,
                    )
                    for pk, at, vector in embedded
                    if pk in present
                ],
                update_conflicts=True,
                unique_fields=["snapshot", "person"],
                update_fields=["person_revision", "vector", "revision"],
            )
        return len(present)

    def _model(self, number: int) -> Model | None:
        if number not in self._models:
            version = usable_models().filter(pk=number).first()
            self._models = {number: load_model(version) if version else None}
        return self._models[number]
