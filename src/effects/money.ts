/** ISO 4217's minor units, where they are not two. Intl has the places in everyday use, which differ: none for RSD. */
const CURRENCIES_BY_PLACES = [
  [0, 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF'],
  [3, 'BHD IQD JOD KWD LYD OMR TND'],
  [4, 'CLF UYW'],
] as const;

/** "₹1,500.00". It works on the digits, so that no amount passes through a fraction. */
export function money(minorUnits: number, currency: string): string {
  const [places] = CURRENCIES_BY_PLACES.find(([, codes]) => codes.includes(currency)) ?? [2];
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
  const format = new Intl.NumberFormat('en-US', { style: 'currency', currency, ...digits });
  return format.format(`${minorUnits}e-${places}` as Intl.StringNumericLiteral);
}
