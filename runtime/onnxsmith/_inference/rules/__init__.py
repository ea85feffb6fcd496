"""Shape rules. Each public function here can be named by an operator's `shape:` key."""
