"""The optional models: sentence embeddings and entailment, run in a process of their own."""
