"""Small tools that everything else uses. They know no model."""
