import { checkedSeed, checkOptions, shown, whole } from "./checks.js";
import { loadEngine, unwrap } from "./load.js";
import { flatten, toRows, type FlatPoints, type NumberArray, type Rows } from "./points.js";

export type Metric = "euclidean" | "cosine";

export interface KMeansOptions {
  /** Decides every random choice. The default is the program's. */
  seed?: number;
  /** Fits from this many starts, and keeps the lowest inertia. */
  restarts?: number;
  /** `k` centroids to start from, in place of seeding. */
  start?: Rows;
}

export interface FitResult {
  centroids: number[][];
  /** The cluster of each point, from 0. */
  clusters: Int32Array;
  iterations: number;
  converged: boolean;
  /** The sum of squared distances from the points to their centroids. */
  inertia: number;
}

/** Exact k-means: the same bits as the `kmeans_mpi` program gives. */
export class KMeans {
  #k!: number;
  #maxIterations!: number;
  #tolerance: number | undefined;
  #metric!: Metric;
  readonly #options: { seed?: number; restarts: number; start?: FlatPoints };
  #model?: { dimension: number; label: (points: FlatPoints) => Int32Array };

  constructor(
    k: number,
    maxIterations = 300,
    tolerance?: number,
    metric: Metric = "euclidean",
    options: KMeansOptions = {},
  ) {
    this.k = k;
    this.maxIterations = maxIterations;
    this.tolerance = tolerance;
    this.metric = metric;
    checkOptions(options, ["seed", "restarts", "start"]);
    this.#options = {
      seed: checkedSeed(options.seed),
      restarts: whole("restarts", options.restarts ?? 1),
      start: options.start === undefined ? undefined : flatten("start", options.start),
    };
  }

  /** The number of clusters. */
  get k(): number {
    return this.#k;
  }
  set k(value: number) {
    this.#k = whole("k", value);
  }

  get maxIterations(): number {
    return this.#maxIterations;
  }
  set maxIterations(value: number) {
    this.#maxIterations = whole("maxIterations", value, 1, Number.MAX_SAFE_INTEGER);
  }

  /**
   * A fit stops when every centroid moved less than this distance. If undefined, it stops when
   * hardly any point changed cluster.
   */
  get tolerance(): number | undefined {
    return this.#tolerance;
  }
  set tolerance(value: number | undefined) {
    if (value !== undefined && !(Number.isFinite(value) && value >= 0)) {
      throw new RangeError(`tolerance must be a number from 0 up, not ${shown(value)}`);
    }
    this.#tolerance = value;
  }

  get metric(): Metric {
    return this.#metric;
  }
  set metric(value: Metric) {
    if (!["euclidean", "cosine"].includes(value)) {
      throw new RangeError(`metric must be "euclidean" or "cosine", not ${shown(value)}`);
    }
    this.#metric = value;
  }

  /**
   * Clusters an array of rows, or a typed array of `dimension` values a point. Leave a typed array
   * unchanged until the promise settles. The work runs on the calling thread.
   */
  fit(points: Rows): Promise<FitResult>;
  fit(points: NumberArray, dimension: number): Promise<FitResult>;
  async fit(points: Rows | NumberArray, dimension?: number): Promise<FitResult> {
    const flat = flatten("points", points, dimension);
    const { k, maxIterations, tolerance, metric } = this;
    const engine = await loadEngine();
    const fitted = unwrap(
      engine.fit(flat, { k, maxIterations, tolerance, metric, ...this.#options }),
    );
    const centroids = { values: fitted.centroids, dimension: flat.dimension };
    this.#model = {
      dimension: flat.dimension,
      label: (fresh) => unwrap(engine.predict(fresh, { centroids, metric })).clusters,
    };
    return { ...fitted, centroids: toRows(centroids) };
  }

  /** The nearest centroid of the last fit to each point. */
  predict(points: Rows | NumberArray, dimension?: number): Int32Array {
    const model = this.#model;
    if (!model) throw new Error("there are no centroids yet: await fit() before predict()");
    if (dimension !== undefined && dimension !== model.dimension) {
      throw new RangeError(`the fit had dimension ${model.dimension}, not ${shown(dimension)}`);
    }
    return model.label(flatten("points", points, model.dimension));
  }
}
