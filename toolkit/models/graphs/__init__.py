"""Any network as data, so that a model's folder needs neither its code nor a pickle."""
