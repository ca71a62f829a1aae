"""Play by touch: private panels with menus, and forms. Each ends in a request that a command could make."""
