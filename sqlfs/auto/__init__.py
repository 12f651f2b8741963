"""From the data to an untrained model."""

from sqlfs.auto.design import Design, completed, design
from sqlfs.auto.options import DesignOptions

__all__ = ["Design", "DesignOptions", "completed", "design"]
