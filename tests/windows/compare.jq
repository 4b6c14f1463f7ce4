# Takes one `show` and five `bench` of Linux, then the same of Windows. Every field of CUDA must be equal, and the median
# of each rate within 3%.
def median(name): map(.devices[0][name]) | sort | .[2];

[$fields.fields[] | select(.attribute or .fixed or (.group | test("Context|Identi"))) | .name] as $names
| ($names - ["cpuAffinity", "nearestNics"]) as $ofCuda
| (.[0] | .host + .devices[0]) as $linux
| (.[6] | .host + .devices[0]) as $windows
| [$linux | keys[] | select($linux[.] != $windows[.])] as $different
| [(.[1].devices[0] | to_entries[] | select(.value and (.key | startswith("measured"))) | .key) as $name
    | {$name, ratio: ((.[7:] | median($name)) / (.[1:6] | median($name)))}] as $rates
| "\($ofCuda - ($ofCuda - ($linux | keys)) | length) fields of CUDA were compared",
  "fields of any kind that differ: \($different | join(" "))",
  ($rates[] | "\(.name): \(.ratio)"),
  $different == $different - $ofCuda and ($rates | length > 0 and all(.ratio > 0.97 and .ratio < 1.03))
