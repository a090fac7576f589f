"""An embedding network in PyTorch. Run it with: keybench run --method ./network.py --protocol typenet --data DIR"""

from pathlib import Path

import keybench
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
BATCH = 128
torch.backends.cudnn.deterministic = True  # so that training on a GPU repeats


class Encoder(nn.Module):
    """Describes each keystroke among its neighbors, and averages over the attempt."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.keys = nn.Embedding(keybench.KEY_CODES, 8)
        self.near = nn.Conv1d(8 + 6, width, kernel_size=3, padding=1)
        self.each = nn.Sequential(nn.ReLU(), nn.Conv1d(width, 2 * width, kernel_size=1), nn.ReLU())
        self.whole = nn.Sequential(nn.BatchNorm1d(2 * width), nn.Linear(2 * width, width, bias=False))

    def forward(self, batch: keybench.Padded) -> Tensor:
        keys, times, mask = batch.to(DEVICE)
        # Milliseconds span decades, so the network sees them on a fine scale and on a wide one.
        timing = torch.cat([4 * torch.tanh(times / 200 - 0.5), torch.asinh(times / 30) - 2], dim=2)
        inputs = torch.cat([self.keys(keys), timing], dim=2) * mask[..., None]
        described = self.each(self.near(inputs.transpose(1, 2)))
        # In training, leaving some keystrokes out keeps the network from learning the sentences.
        weights = functional.normalize(functional.dropout(mask.float(), 0.2, self.training), p=1, dim=1)
        return functional.normalize(self.whole((described @ weights[..., None]).squeeze(2)))


def fit(net: Encoder, arrays: keybench.Padded, typists: Tensor, epochs: int) -> None:
    """Train the network to tell the typists apart, who are numbered from 0."""
    centers = nn.Parameter(0.1 * torch.randn(int(typists.max()) + 1, net.width, device=DEVICE))
    optimizer = torch.optim.AdamW([*net.parameters(), centers], weight_decay=0.05)
    batches = -(-len(typists) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.02, total_steps=epochs * batches + 1)
    for epoch in range(epochs):
        for rows in torch.randperm(len(typists)).tensor_split(batches):
            cosines = net(keybench.Padded(*(array[rows] for array in arrays))) @ functional.normalize(centers).T
            # An attempt must be nearer to its own typist's center than to any other, by a margin.
            margins = 0.1 * functional.one_hot(typists[rows], len(centers))
            loss = functional.cross_entropy(16 * (cosines - margins), typists[rows])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
        print(f"epoch {epoch + 1} of {epochs}: loss {loss.item():.2f}")
    net.eval()  # or batch norm would make an embedding depend on its batch, which fails the audit


class Network(keybench.Embedding):
    """A small convolutional network, trained to tell the background's typists apart."""

    version = "1"
    needs = keybench.Needs(background_typists=10_000)  # train pads them all at once, at 1 kB an attempt
    max_processes = 1 if DEVICE.type == "cuda" else 0

    epochs = keybench.param(30, "Passes over the background.", between=(1, 10_000))
    width = keybench.param(64, "Size of an embedding.", between=(2, 1024))
    length = keybench.param(50, "Keystrokes of an attempt that the network reads.", between=(2, 1000))

    def configure(self, setup: keybench.Setup) -> None:
        self.net = Encoder(self.width).to(DEVICE)

    def train(self, background: keybench.Background) -> None:
        typists = np.unique(background.typist, return_inverse=True)[1]
        fit(self.net, background.padded(self.length).to(DEVICE), torch.as_tensor(typists, device=DEVICE), self.epochs)

    def save(self, folder: Path) -> None:
        torch.save(self.net.state_dict(), folder / "net.pt")

    def load(self, folder: Path) -> None:
        self.net.load_state_dict(torch.load(folder / "net.pt", map_location=DEVICE))
        self.net.eval()

    @torch.no_grad()
    def embed(self, attempts: keybench.Attempts) -> Tensor:
        embeddings: Tensor = self.net(attempts.padded(self.length))
        return embeddings


keybench.serve(Network)
