// swift-tools-version: 6.2
import PackageDescription

// The manifest of the copy of PluginKit that is installed with agg, for plugins to depend on.
let package = Package(
    name: "agg",
    products: [
        .library(name: "AggKit", targets: ["AggKit"]),
        .library(name: "PluginKit", targets: ["PluginKit"]),
    ],
    targets: [
        .target(name: "AggKit", path: "Sources/Kit/AggKit"),
        .target(name: "PluginKit", dependencies: ["AggKit"], path: "Sources/Kit/PluginKit"),
    ]
)
