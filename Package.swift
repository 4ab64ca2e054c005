// swift-tools-version: 6.2
import Glibc
import PackageDescription

// A newer compiler or C library may warn where ours do not, so only `make test` and CI turn warnings into errors.
let settings: [SwiftSetting] = [
    .enableUpcomingFeature("ExistentialAny"),
    .enableUpcomingFeature("MemberImportVisibility"),
]

// Each shared library adds to the time that agg takes to start, but not every system ships this one's archive.
let libraryFolders = ["/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib"]
let hasStaticUTF8Proc = libraryFolders.contains { access($0 + "/libutf8proc.a", R_OK) == 0 }
let utf8proc = LinkerSetting.linkedLibrary(hasStaticUTF8Proc ? ":libutf8proc.a" : "utf8proc")

/// A folder under Sources. A target imports only from its own floor and those below it.
enum Floor: String {
    case programs = "Programs"
    case frontEnds = "FrontEnds"
    case core = "Core"
    case builtIn = "BuiltIn"
    case system = "System"
    case kit = "Kit"
    case development = "Development"

    func library(_ name: String, _ dependencies: [Target.Dependency], linking: [LinkerSetting] = []) -> Target {
        .target(
            name: name, dependencies: dependencies, path: path(to: name), swiftSettings: settings,
            linkerSettings: linking)
    }

    func program(_ name: String, in folder: String, _ dependencies: [Target.Dependency]) -> Target {
        .executableTarget(name: name, dependencies: dependencies, path: path(to: folder), swiftSettings: settings)
    }

    func shim(_ name: String, pkgConfig: String? = nil) -> Target {
        .systemLibrary(name: name, path: path(to: name), pkgConfig: pkgConfig)
    }

    private func path(to folder: String) -> String { "Sources/\(rawValue)/\(folder)" }
}

func plugin(_ name: String) -> Target {
    .executableTarget(
        name: "agg-source-" + name.lowercased(), dependencies: ["PluginKit"], path: "Plugins/" + name,
        swiftSettings: settings)
}

func tests(_ name: String, _ dependencies: [Target.Dependency]) -> Target {
    .testTarget(
        name: name + "Tests", dependencies: ["AggKit", "StandIn", "Support"] + dependencies, swiftSettings: settings)
}

let programs: [Target] = [
    Floor.programs.program("agg", in: "agg", ["Commands", "HackerNews", "Host", "Model", "Reader"])
]

let frontEnds: [Target] = [
    Floor.frontEnds.library(
        "Commands",
        [
            "AggKit", "Desktop", "Host", "Markup", "Model", "Platform", "PluginHost", "Preferences", "Rendering",
            "Subprocess",
            "Support", "Syndication",
        ]),
    Floor.frontEnds.library(
        "Reader",
        [
            "AggKit", "Desktop", "Host", "Markup", "Model", "Platform", "Preferences", "Rendering", "Screen",
            "Subprocess",
            "Support",
        ]),
    Floor.frontEnds.library("Preferences", ["Model", "Rendering"]),
    Floor.frontEnds.library("Screen", ["AggKit", "Platform", "Rendering", "Subprocess", "Support", "CCurses"]),
    Floor.frontEnds.library(
        "Rendering", ["AggKit", "Markup", "Model", "Platform", "Support", "CUnicode"], linking: [utf8proc]),
    Floor.frontEnds.shim("CCurses"),
]

let core: [Target] = [
    Floor.core.library(
        "Host",
        [
            "AggKit", "Library", "Markup", "Model", "Platform", "PluginHost", "PluginKit", "Support", "Syndication",
            "Transport",
        ]),
    Floor.core.library("Library", ["AggKit", "Markup", "Model", "Platform", "SQLite", "Support"]),
    Floor.core.library("Model", ["AggKit", "Support"]),
]

let builtIn: [Target] = [
    Floor.builtIn.library("HackerNews", ["AggKit", "Markup", "Support"]),
    Floor.builtIn.library("Syndication", ["AggKit", "Markup", "Platform", "Subprocess", "Support"]),
    Floor.builtIn.library("PluginHost", ["AggKit", "Platform", "PluginKit", "Subprocess", "Support"]),
]

let system: [Target] = [
    Floor.system.library("Desktop", ["AggKit", "Platform", "Subprocess", "Support"]),
    Floor.system.library("Transport", ["AggKit", "Platform", "Support", "CCurl"]),
    Floor.system.library("Markup", ["AggKit", "Support", "CMarkdown", "CXML"]),
    Floor.system.library("SQLite", ["AggKit", "Platform", "CSQLite"]),
    Floor.system.library("Subprocess", ["AggKit", "Platform", "Support", "CLinux"]),
    Floor.system.library("Platform", ["AggKit", "Support", "CLinux"]),
    Floor.system.library("Support", ["AggKit"]),
    Floor.system.shim("CCurl"),
    Floor.system.shim("CLinux"),
    Floor.system.shim("CMarkdown"),
    Floor.system.shim("CSQLite"),
    Floor.system.shim("CUnicode"),
    Floor.system.shim("CXML", pkgConfig: "libxml-2.0"),
]

let kit: [Target] = [
    Floor.kit.library("PluginKit", ["AggKit"]),
    Floor.kit.library("AggKit", []),
]

let plugins = ["Bluesky", "Lemmy", "Lobsters", "Mastodon"].map(plugin)

let development: [Target] = [
    Floor.development.library("StandIn", ["AggKit", "Platform", "Subprocess", "Support", "Transport", "CSSL"]),
    Floor.development.shim("CSSL"),
    Floor.development.library(
        "Fuzzing",
        [
            "AggKit", "HackerNews", "Markup", "Model", "Platform", "PluginKit", "Rendering", "Support",
            "Syndication",
        ]),
    Floor.development.program("agg-source-board", in: "BoardPlugin", ["PluginKit"]),
    Floor.development.program(
        "agg-dev", in: "Tools", ["AggKit", "Platform", "Rendering", "StandIn", "Subprocess", "Support", "Syndication"]),
]

// It links only with libFuzzer, which `make fuzz` asks for.
let fuzzer =
    Context.environment["AGG_FUZZ"] == nil
    ? [] : [Floor.development.program("agg-fuzz", in: "Fuzzer", ["AggKit", "Fuzzing", "Platform"])]

let suites: [Target] = [
    tests("AggKit", []),
    tests("EndToEnd", ["Platform"]),
    tests("HackerNews", ["HackerNews", "Markup"]),
    tests("Host", ["Host", "Library", "Model", "Platform", "SQLite", "Transport"]),
    tests("Library", ["Library", "Model", "Platform", "SQLite"]),
    tests("Markup", ["Markup"]),
    tests("Reader", ["Host", "Markup", "Model", "Preferences", "Reader", "Rendering", "Screen"]),
    tests("Rendering", ["Markup", "Model", "Rendering"]),
    tests("Source", ["Fuzzing", "HackerNews", "Platform", "PluginHost", "Syndication"]),
    tests("Syndication", ["Syndication"]),
    tests("Transport", ["Platform", "Transport"]),
]

let floors = [programs, frontEnds, core, builtIn, system, kit, plugins, development, fuzzer, suites]

let package = Package(
    name: "agg",
    products: [
        .library(name: "AggKit", targets: ["AggKit"]),
        .library(name: "PluginKit", targets: ["PluginKit"]),
    ],
    targets: Array(floors.joined())
)
