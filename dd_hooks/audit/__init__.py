"""Whether the checks were kept in past conversations, before and since they went live."""
