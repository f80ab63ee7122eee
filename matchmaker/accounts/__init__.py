"""Accounts, and the links that lead to one."""
