"""The customizer in a browser, on the functions that the command line uses.

The page is plain JavaScript with no build step. A form toolkit would need a looser content
security policy: NiceGUI 4.2 needs `unsafe-eval` and `unsafe-inline`, and its number box clamps
what is typed.
"""
