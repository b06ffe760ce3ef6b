"""Looks for proofs and for counterexamples. It only proposes: a bug here can cost a verdict, but not make one."""
