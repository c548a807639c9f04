"""Form fields that several features share. `templates/macros/forms.html` draws them."""
