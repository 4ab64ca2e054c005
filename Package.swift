// swift-tools-version: 6.2
import PackageDescription

let strict: [SwiftSetting] = [
    .enableUpcomingFeature("ExistentialAny"), .enableUpcomingFeature("MemberImportVisibility"),
    .treatAllWarnings(as: .error),
]

func library(_ name: String, _ dependencies: [Target.Dependency], path: String? = nil) -> Target {
    .target(name: name, dependencies: dependencies, path: path, swiftSettings: strict)
}

func program(_ name: String, _ dependencies: [Target.Dependency], path: String? = nil) -> Target {
    .executableTarget(name: name, dependencies: dependencies, path: path, swiftSettings: strict)
}

func plugin(_ name: String) -> Target {
    program("agg-source-" + name.lowercased(), ["PluginKit"], path: "Plugins/" + name)
}

func tests(_ name: String, _ dependencies: [Target.Dependency]) -> Target {
    .testTarget(name: name + "Tests", dependencies: ["AggKit", "StandIn"] + dependencies, swiftSettings: strict)
}

// A target imports only from the floors below its own.
let product: [Target] = [
    program("agg", ["Commands", "HackerNews", "Host", "Reader"]),

    library(
        "Commands",
        [
            "AggKit", "Desktop", "Host", "Library", "Markup", "Platform", "PluginHost", "Rendering", "Subprocess",
            "Syndication",
        ]),
    library(
        "Reader", ["AggKit", "Desktop", "Host", "Library", "Markup", "Platform", "Rendering", "Screen", "Subprocess"]),

    library("Screen", ["AggKit", "Platform", "Rendering", "Subprocess", "CCurses"]),

    library(
        "Host",
        ["AggKit", "Library", "Markup", "Platform", "PluginHost", "PluginKit", "Syndication", "Transport"]),
    library("Rendering", ["AggKit", "Library", "Markup", "Platform"]),

    library("HackerNews", ["AggKit", "Markup"]),
    library("Syndication", ["AggKit", "Markup", "Platform", "Subprocess"]),
    library("PluginHost", ["AggKit", "Platform", "PluginKit", "Subprocess"]),
    library("Library", ["AggKit", "Markup", "Platform", "CSQLite"]),
    library("Desktop", ["AggKit", "Platform", "Subprocess"]),

    library("Transport", ["AggKit", "Platform", "CCurl"]),
    library("Markup", ["AggKit", "CXML", "CMarkdown"]),
    library("Subprocess", ["AggKit", "Platform", "CLinux"]),

    library("Platform", ["AggKit", "CLinux"]),
    library("PluginKit", ["AggKit"]),

    library("AggKit", []),
    .systemLibrary(name: "CCurl"),
    .systemLibrary(name: "CCurses"),
    .systemLibrary(name: "CLinux"),
    .systemLibrary(name: "CMarkdown"),
    .systemLibrary(name: "CSQLite"),
    .systemLibrary(name: "CXML", pkgConfig: "libxml-2.0"),
]

let plugins = ["Bluesky", "Lemmy", "Lobsters", "Mastodon"].map(plugin)

let development: [Target] = [
    library("StandIn", ["AggKit", "Platform", "Subprocess", "CSSL"], path: "Tests/StandIn"),
    .systemLibrary(name: "CSSL", path: "Tests/CSSL"),
    library(
        "Fuzzing", ["AggKit", "HackerNews", "Library", "Markup", "Platform", "PluginKit", "Rendering", "Syndication"],
        path: "Tests/Fuzzing"),
    program("agg-source-board", ["PluginKit"], path: "Tests/BoardPlugin"),
    program(
        "agg-dev", ["AggKit", "Platform", "Rendering", "StandIn", "Subprocess", "Syndication"], path: "Tests/Tools"),

    tests("AggKit", []),
    tests("EndToEnd", ["Platform"]),
    tests("HackerNews", ["HackerNews", "Markup"]),
    tests("Host", ["Host", "Library", "Platform"]),
    tests("Library", ["Library", "Platform"]),
    tests("Markup", ["Markup"]),
    tests("Reader", ["Host", "Library", "Markup", "Reader", "Rendering", "Screen"]),
    tests("Rendering", ["Library", "Markup", "Rendering"]),
    tests("Source", ["Fuzzing", "HackerNews", "Platform", "PluginHost", "Syndication"]),
    tests("Syndication", ["Syndication"]),
]

// It links only with libFuzzer, which `make fuzz` asks for.
let fuzzer =
    Context.environment["AGG_FUZZ"] == nil
    ? [] : [program("agg-fuzz", ["AggKit", "Fuzzing", "Platform"], path: "Tests/Fuzzer")]

let package = Package(
    name: "agg",
    products: [
        .library(name: "AggKit", targets: ["AggKit"]),
        .library(name: "PluginKit", targets: ["PluginKit"]),
    ],
    targets: product + plugins + development + fuzzer
)
