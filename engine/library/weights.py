"""Weighing books and terms by how few have them."""

from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer


def tf_idf(counts: csr_array) -> TfidfTransformer:
    """Fitted to these counts. scikit-learn adds 1 to every idf, but what everybody has should weigh next to nothing."""
    weights = TfidfTransformer(sublinear_tf=True).fit(counts)
    weights.idf_ -= 0.99
    return weights


def weighted(counts: csr_array) -> csr_array:
    """Rows of tf-idf, each of length 1."""
    return csr_array(tf_idf(counts).transform(counts)) if counts.shape[1] else counts
