"""What judges export: logs with a row for each submission, scoreboards, lists of problems and rosters."""
