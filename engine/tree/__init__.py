"""C4.5, as Weka's J48 builds it."""

from engine.tree.classifier import C45Classifier, TreeSettings

__all__ = ["C45Classifier", "TreeSettings"]
