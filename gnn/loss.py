"""The contrastive link loss."""

import torch
from torch import Tensor


def link_loss(
    queries: Tensor, partners: Tensor, strangers: Tensor, excluded: Tensor, sharpness: Tensor
) -> Tensor:
    """How badly each query picks its partner out from the strangers, by a softmax over dot products.

        loss = mean_i -log(exp(s q_i . p_i) / (exp(s q_i . p_i) + sum_k exp(s q_i . n_k)))

    `queries` and `partners` are [pairs, width] and `strangers` [strangers, width]. `excluded`
    [pairs, strangers] marks those who are no strangers to that query. Without pairs the loss is zero.
    """
    queries = queries * sharpness
    right = (queries * partners).sum(dim=1, keepdim=True)
    wrong = (queries @ strangers.T).masked_fill(excluded, -1e4)
    return -torch.cat([right, wrong], dim=1).log_softmax(dim=1)[:, 0].sum() / max(len(queries), 1)
