"""The app's routes, with one module for each part of the app."""
