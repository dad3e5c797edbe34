"""The atlas: what is known of public test sets, and how to recognise them."""
