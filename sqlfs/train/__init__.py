"""Estimate m, u, the prior and dependence terms from counts of comparison vectors."""

from sqlfs.train.options import TrainOptions
from sqlfs.train.train import train

__all__ = ["TrainOptions", "train"]
