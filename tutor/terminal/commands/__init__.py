"""Every click command that a module here defines joins the command line and the shell."""
