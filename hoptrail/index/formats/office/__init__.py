"""What the readers of Word, PowerPoint and RTF files share."""
