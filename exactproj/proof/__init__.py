"""Terms, claims and the checker that decides them. Nothing here eliminates or imports a solver."""
