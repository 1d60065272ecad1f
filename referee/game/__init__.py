"""Cards, house rules, rulings and scores. Pure: no camera, clock or file."""
