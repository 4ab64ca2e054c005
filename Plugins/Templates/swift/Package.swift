// swift-tools-version: 6.2
import PackageDescription

let package = Package(
    name: "agg-source-plugin-name",
    dependencies: [.package(name: "agg", path: "path/to/kit")],
    targets: [
        .executableTarget(
            name: "agg-source-plugin-name", dependencies: [.product(name: "PluginKit", package: "agg")], path: "Sources"
        )
    ]
)
