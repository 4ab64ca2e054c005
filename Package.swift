// swift-tools-version: 6.2
import Glibc
import PackageDescription

// A newer compiler or C library may warn where ours do not, so only `make test` and CI turn warnings into errors.
let settings: [SwiftSetting] = [
    .enableUpcomingFeature("ExistentialAny"),
    .enableUpcomingFeature("MemberImportVisibility"),
    // Only libxml2's headers are wanted, since agg opens the library when needed. `pkgConfig:` would link it too.
    .unsafeFlags(["-Xcc", "-I/usr/include/libxml2"]),
]

let libraryFolders = ["/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib"]

/// Links the library's archive where the system ships one, since each shared library slows agg's start.
func archive(_ name: String) -> LinkerSetting {
    let isShipped = libraryFolders.contains { access("\($0)/lib\(name).a", R_OK) == 0 }
    return .linkedLibrary(isShipped ? ":lib\(name).a" : name)
}

/// Since 2023 RE2 needs dozens of Abseil's libraries, which only its shared form brings along.
let re2: LinkerSetting = access("/usr/include/absl", R_OK) == 0 ? .linkedLibrary("re2") : archive("re2")

/// A folder under Sources. A target imports only from its own floor and those below it.
enum Floor: String {
    case programs = "Programs"
    case frontEnds = "FrontEnds"
    case core = "Core"
    case builtIn = "BuiltIn"
    case algorithms = "Algorithms"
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

/// The web reader's files, which are built into its program.
let webAssets: [Resource] = [.embedInCode("Styles"), .embedInCode("Scripts"), .embedInCode("Icons")]

let programs: [Target] = [
    Floor.programs.program("agg", in: "agg", ["BuiltInSources", "Commands", "TerminalUI"]),
    Floor.programs.program("agg-picture", in: "agg-picture", ["AggKit", "Imaging", "Platform", "CPictures"]),
    Floor.programs.program(
        "agg-serve", in: "agg-serve",
        [
            "AccessControl", "AggKit", "AppAPI", "BuiltInSources", "Desktop", "Host", "HTTPServer", "Model", "Platform",
            "Preferences", "Rendering", "Secrets", "Subprocess", "Support", "TLS", "Web",
        ]),
    Floor.programs.library("BuiltInSources", ["HackerNews", "Host", "Model", "Platform"]),
]

let frontEnds: [Target] = [
    Floor.frontEnds.library(
        "Commands",
        [
            "Actions", "AggKit", "Desktop", "Host", "Imaging", "Markup", "Model", "Platform", "PluginHost",
            "Preferences", "Rendering", "Subprocess", "Support", "Syndication",
        ]),
    Floor.frontEnds.library(
        "TerminalUI",
        [
            "Actions", "AggKit", "Desktop", "Host", "Imaging", "Markup", "Model", "Platform", "Preferences",
            "Rendering", "Screen", "Subprocess", "Support",
        ]),
    Floor.frontEnds.library(
        "Web",
        [
            "AccessControl", "Actions", "AggKit", "Host", "HTTPServer", "Hypertext", "Markup", "Model", "Platform",
            "PluginHost", "Preferences", "Rendering", "Secrets", "Support", "Syndication", "TLS", "WebAssets",
        ]),
    .target(
        name: "WebAssets", dependencies: ["Support"], path: "Sources/FrontEnds/WebAssets", resources: webAssets,
        swiftSettings: settings),
    Floor.frontEnds.library(
        "AppAPI",
        ["AccessControl", "AggKit", "GoogleReader", "Host", "HTTPServer", "Hypertext", "Markup", "Model", "Support"]),
    Floor.frontEnds.library("Actions", ["AggKit", "Host", "Markup", "Model", "Rendering", "Support"]),
    Floor.frontEnds.library("AccessControl", ["AggKit", "HTTPServer", "Platform", "Secrets", "Support"]),
    Floor.frontEnds.library("Hypertext", ["AggKit", "Markup", "Support"]),
    Floor.frontEnds.library("Preferences", ["Actions", "Model", "Rendering"]),
    Floor.frontEnds.library(
        "Screen", ["AggKit", "Imaging", "Platform", "Rendering", "Subprocess", "CCurses"],
        linking: ["ncursesw", "tinfo"].map(archive)),
    Floor.frontEnds.library("Rendering", ["AggKit", "Imaging", "Markup", "Model", "Platform", "Support", "CUnicode"]),
    Floor.frontEnds.shim("CCurses"),
]

let core: [Target] = [
    Floor.core.library(
        "Host",
        [
            "AggKit", "Archives", "ArticleFinder", "GoogleReader", "Imaging", "ImportFormats", "Library", "Markup",
            "Model", "Parsing", "Platform", "PluginHost", "PluginKit", "Sandboxing", "Subprocess", "Support",
            "Syndication", "Transport",
        ]),
    Floor.core.library("Library", ["AggKit", "Compression", "Markup", "Model", "Platform", "SQLite", "Support"]),
    Floor.core.library("Model", ["AggKit", "Platform", "Support"]),
]

let builtIn: [Target] = [
    Floor.builtIn.library("HackerNews", ["AggKit", "Markup", "Parsing", "Support"]),
    Floor.builtIn.library(
        "Syndication", ["AggKit", "ListFinder", "Markup", "Parsing", "Platform", "Subprocess", "Support"]),
    Floor.builtIn.library("GoogleReader", ["AggKit", "Parsing", "Support", "Syndication"]),
    Floor.builtIn.library(
        "ImportFormats", ["AggKit", "Archives", "CSV", "GoogleReader", "Parsing", "Support", "Syndication"]),
    Floor.builtIn.library("PluginHost", ["AggKit", "Platform", "PluginKit", "Sandboxing", "Subprocess", "Support"]),
]

let algorithms: [Target] = [
    Floor.algorithms.library("ArticleFinder", ["AggKit", "Parsing", "Support"]),
    Floor.algorithms.library("ListFinder", ["AggKit", "Parsing", "Support"]),
]

let system: [Target] = [
    Floor.system.library("Desktop", ["AggKit", "Platform", "Subprocess", "Support"]),
    Floor.system.library("Transport", ["AggKit", "Platform", "Support", "CCurl"]),
    Floor.system.library("HTTPServer", ["AggKit", "Platform", "TLS", "CMicroHTTP", "CZlib"]),
    Floor.system.library("TLS", ["AggKit", "Platform", "Support", "CGnuTLS"]),
    Floor.system.library("Secrets", ["AggKit", "CQRCode", "CSodium"]),
    Floor.system.library("Markup", ["AggKit", "Parsing", "Support"]),
    Floor.system.library("Parsing", ["AggKit", "Platform", "Support", "CParsers", "CXML"]),
    Floor.system.library("Imaging", []),
    Floor.system.library("Archives", ["AggKit", "Platform", "Support", "CArchive"]),
    Floor.system.library("CSV", ["AggKit", "Platform", "CCSV"]),
    Floor.system.library("Compression", ["CZstd"], linking: [archive("zstd")]),
    Floor.system.library("SQLite", ["AggKit", "Platform", "Support", "CSQLite"], linking: [archive("sqlite3")]),
    Floor.system.library("Subprocess", ["AggKit", "Platform", "Sandboxing", "Support", "CLinux"]),
    Floor.system.library("Sandboxing", ["AggKit", "Platform", "CSandbox"]),
    Floor.system.library("Platform", ["AggKit", "Support", "CLinux"]),
    Floor.system.library("Support", ["AggKit", "CPatterns", "CUnicode"], linking: [archive("utf8proc")]),
    Floor.system.shim("CArchive"),
    Floor.system.shim("CCSV"),
    Floor.system.shim("CCurl"),
    .target(
        name: "CParsers", path: "Sources/System/CParsers",
        linkerSettings: ["gumbo", "cmark-gfm-extensions", "cmark-gfm"].map(archive)),
    .target(name: "CPatterns", path: "Sources/System/CPatterns", linkerSettings: [re2]),
    Floor.system.shim("CGnuTLS"),
    .target(name: "CSandbox", path: "Sources/System/CSandbox", linkerSettings: [archive("seccomp")]),
    Floor.system.shim("CLinux"),
    Floor.system.shim("CMicroHTTP"),
    Floor.system.shim("CPictures", pkgConfig: "chafa"),
    Floor.system.shim("CQRCode"),
    Floor.system.shim("CSodium"),
    Floor.system.shim("CSQLite"),
    Floor.system.shim("CUnicode"),
    Floor.system.shim("CXML"),
    Floor.system.shim("CZlib"),
    Floor.system.shim("CZstd"),
]

let kit: [Target] = [
    Floor.kit.library("PluginKit", ["AggKit"]),
    Floor.kit.library("AggKit", []),
]

let plugins = ["Bluesky", "Lemmy", "Lobsters", "Mastodon"].map(plugin)

/// The demo, the benchmarks and the sample sites that they run against.
let tools: [Target] = [
    Floor.development.program(
        "agg-dev", in: "Tools",
        ["AggKit", "Platform", "Rendering", "Sandboxing", "StandIn", "Subprocess", "Support", "Syndication"]),
    Floor.development.library("StandIn", ["AggKit", "Platform", "Subprocess", "Support", "Transport", "CSSL"]),
    Floor.development.shim("CSSL"),
]

let testSupport: [Target] = [
    Floor.development.library("HostShortcuts", ["AggKit", "Host", "Model"]),
    Floor.development.library(
        "Fuzzing",
        [
            "AccessControl", "AggKit", "AppAPI", "Archives", "ArticleFinder", "HackerNews", "Host", "HTTPServer",
            "Hypertext", "Imaging", "ImportFormats", "Markup", "Model", "Parsing", "Platform", "PluginKit",
            "Preferences", "Rendering", "Support", "Syndication", "Transport", "Web",
        ]),
    Floor.development.program("agg-source-board", in: "BoardPlugin", ["PluginKit"]),
]

// It links only with libFuzzer, which `make fuzz` asks for.
let fuzzer =
    Context.environment["AGG_FUZZ"] == nil
    ? [] : [Floor.development.program("agg-fuzz", in: "Fuzzer", ["AggKit", "Fuzzing", "Platform", "Support"])]

let suites: [Target] = [
    tests("AggKit", []),
    tests(
        "App",
        [
            "AccessControl", "AppAPI", "GoogleReader", "HackerNews", "Host", "HostShortcuts", "HTTPServer", "Library",
            "Model", "Platform", "Syndication", "Transport",
        ]),
    tests("ArticleFinder", ["ArticleFinder", "Markup", "Parsing"]),
    tests("Commands", ["Commands", "Platform"]),
    tests("EndToEnd", ["Actions", "Model", "Parsing", "Platform", "Preferences"]),
    tests("HackerNews", ["HackerNews", "Markup"]),
    tests(
        "Host",
        [
            "Compression", "Host", "HostShortcuts", "Imaging", "Library", "Model", "Platform", "SQLite", "Subprocess",
            "Syndication", "Transport",
        ]),
    tests("ImportFormats", ["ImportFormats", "Syndication"]),
    tests("Library", ["Library", "Model", "Platform", "SQLite", "CSQLite"]),
    tests("ListFinder", ["ListFinder"]),
    tests("Markup", ["Markup", "Parsing"]),
    tests("Parsing", ["Parsing"]),
    tests(
        "TerminalUI",
        ["Actions", "Host", "Imaging", "Markup", "Model", "Preferences", "Rendering", "Screen", "TerminalUI"]),
    tests("Rendering", ["Imaging", "Markup", "Model", "Rendering"]),
    tests(
        "Source",
        ["Fuzzing", "HackerNews", "Platform", "PluginHost", "PluginKit", "Sandboxing", "Subprocess", "Syndication"]),
    tests("Syndication", ["Parsing", "Syndication"]),
    tests("TLS", ["Platform", "Subprocess", "TLS"]),
    tests("Transport", ["Platform", "Transport"]),
    tests(
        "Web",
        [
            "AccessControl", "Actions", "HackerNews", "Host", "HostShortcuts", "HTTPServer", "Hypertext", "Library",
            "Markup", "Model", "Parsing", "Platform", "PluginHost", "Preferences", "Web",
        ]),
]

/// `make build` and `make tools` leave out what they do not need, so that one `swift build` makes all that they do.
let development =
    switch Context.environment["AGG_BUILD"] {
    case "programs": [Target]()
    case "tools": tools
    default: tools + testSupport + fuzzer + suites
    }

let floors = [programs, frontEnds, core, builtIn, algorithms, system, kit, plugins, development]

let package = Package(
    name: "agg",
    products: [
        .library(name: "AggKit", targets: ["AggKit"]),
        .library(name: "PluginKit", targets: ["PluginKit"]),
    ],
    targets: Array(floors.joined()),
    cxxLanguageStandard: .cxx17
)
