export interface Order {
  id: number;
  customer: string;
  item: string;
  qty: number;
  /** The price of one. */
  cents: number;
}
