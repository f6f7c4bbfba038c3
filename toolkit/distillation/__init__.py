"""Knowledge distillation: a faster student of any model, from unlabelled frames."""
