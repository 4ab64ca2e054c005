import AggKit
import Glibc
import Platform

// What `make demo`, `make screenshots` and `make bench` run.
let arguments = Array(CommandLine.arguments.dropFirst(2))
do {
    switch CommandLine.arguments.dropFirst().first {
    case "demo": exit(try await Demo.run(arguments))
    case "screenshots": try await Screenshots.take(into: Path(arguments.first ?? "."))
    case "bench": try await Benchmark.run(arguments)
    default: throw AggError(.misuse, "Usage: agg-dev demo [ARGUMENTS] | screenshots FOLDER | bench [PARTS]")
    }
} catch {
    try Descriptor.error.write("\(AggError(error))\n")
    exit(1)
}
