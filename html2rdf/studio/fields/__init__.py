"""The studio's list of fields: what each rule gives, and the edits that the list can make."""
