"""Models that tests and benchmarks share. None is stored in the repository."""

from support.models import ROOT, deep_model, operator_cases, real_model, small_model

__all__ = ["ROOT", "deep_model", "operator_cases", "real_model", "small_model"]
