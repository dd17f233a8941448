"""Frequent itemsets, association rules, and recommending by them."""

from engine.rules.association import Rules, association_rules
from engine.rules.itemsets import Itemsets, frequent_itemsets, mine

__all__ = ["Itemsets", "Rules", "association_rules", "frequent_itemsets", "mine"]
