# A recording with $count copies of the first GPU, each with a UUID and an address of its own, all linked.
.devices = [range($count) as $i | ("00\($i + 1)"[-2:]) as $digits | .devices[0]
  | .uuid = $digits + .uuid[2:] | .pci_bus_id = "0000:\($digits):00.0"]
| .peer_access = [range($count) as $from | range($count) | select(. != $from) | [$from, .]]
