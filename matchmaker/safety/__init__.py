"""Who may see whom: blocks, reports and moderation."""
