"""Shape rules, in files named as the schema's. An operator's `shape:` key can name each public function here."""
