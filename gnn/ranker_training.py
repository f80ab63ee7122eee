"""Teaches the ranker to pick a person's hidden friends out of their shortlist."""

import numpy as np
import torch

from gnn.examples import Example
from gnn.pairs import FEATURES
from gnn.ranker import Ranker, forward

FEWEST_LISTS = 30
HIDDEN = 64, 32
BATCH, EPOCHS, MOST_STEPS = 64, 8, 1200
RATE, DECAY = 0.01, 0.1


def fit_ranker(examples: list[Example], seed: int) -> Ranker:
    """Starts from the prior and is drawn back to it, so a few examples move it only a little."""
    prior = Ranker.prior()
    if len(examples) < FEWEST_LISTS:
        return prior
    inputs, wanted, stands_for = (torch.from_numpy(np.stack(part)) for part in zip(*examples, strict=True))
    guess = inputs @ torch.from_numpy(prior.weights["linear"]) + stands_for
    shift = -guess.logsumexp(1).mean()
    centre, spread = inputs.mean((0, 1)), inputs.std((0, 1))
    scale = torch.where(spread > 1e-4, 1 / spread.clamp(min=0.1), 0)  # what never varied teaches nothing
    inputs = (inputs - centre) * scale

    generator = torch.Generator().manual_seed(seed)
    weights = _new_weights(generator)
    steps = min(MOST_STEPS, EPOCHS * len(examples) // BATCH)
    optimiser = torch.optim.AdamW(weights.values(), RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for _ in range(steps):
        batch = torch.randint(len(examples), (BATCH,), generator=generator)
        odds = forward(inputs[batch], weights) + guess[batch] + shift
        total = odds.logsumexp(1)
        # The last term makes each list's odds add up to about 1, so that askers' scores are comparable.
        loss = total - (odds * wanted[batch]).sum(1) + 0.05 * total**2
        optimiser.zero_grad()
        loss.mean().backward()
        optimiser.step()
        schedule.step()

    learned = {name: weight.detach() for name, weight in weights.items()}
    learned["first"] = learned["first"] * scale[:, None]
    learned["first_bias"] = learned["first_bias"] - centre @ learned["first"]
    learned["bias"] = learned["bias"] + shift - centre @ (learned["linear"] * scale)
    learned["linear"] = learned["linear"] * scale + torch.from_numpy(prior.weights["linear"])
    return Ranker({name: weight.numpy() for name, weight in learned.items()})


def _new_weights(generator: torch.Generator) -> dict[str, torch.Tensor]:
    """A network whose output is zero."""
    first, second = HIDDEN
    weights = {
        "linear": torch.zeros(len(FEATURES)),
        "bias": torch.zeros(()),
        "first": torch.randn(len(FEATURES), first, generator=generator) / len(FEATURES) ** 0.5,
        "first_bias": torch.zeros(first),
        "second": torch.randn(first, second, generator=generator) / first**0.5,
        "second_bias": torch.zeros(second),
        "last": torch.zeros(second),
    }
    return {name: weight.requires_grad_() for name, weight in weights.items()}
