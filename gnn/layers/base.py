from torch import Tensor, nn

from gnn.edges import Edges


class Layer(nn.Module):
    """Takes node states [nodes, inputs] and edges; gives node states [nodes, outputs] and edges.

    Each kind is made as `Kind(inputs, outputs, edge_width, aggregation)`. In the formulas, j runs over
    the senders of the edges into i, w is an edge's weight, e its features, d a node's degree, and AGG
    the mean, sum or maximum.
    """

    def forward(self, x: Tensor, edges: Edges) -> tuple[Tensor, Edges]:
        raise NotImplementedError

    def start_as_smoothing(self) -> None:
        """Set the weights so that, before any training, the layer adds a node's neighbours to it.

        Where they all agree, the state doubles: one training recipe then suits every kind of layer.
        """
        raise NotImplementedError
