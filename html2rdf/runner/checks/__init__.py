"""What a run refuses or verifies, before and after its pages."""
