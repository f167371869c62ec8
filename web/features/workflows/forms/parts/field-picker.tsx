import { use, useRef, useState, type ReactNode } from 'react';
import { Braces } from 'lucide-react';
import { IconButton } from '../../../../ui/button.tsx';
import { t } from '../../../../ui/language.ts';
import { Badge } from '../../../../ui/notice.tsx';
import { Offered, type Offer } from './offered.ts';
import styles from './parts.module.css';

export function ExternalMark() {
  return (
    <Badge
      tone="warn"
      title={t('Content from outside can shape it.', 'Inhalte von außen können den Wert beeinflussen.')}
    >
      {t('EXTERNAL', 'EXTERN')}
    </Badge>
  );
}

/** Offers more than fields to the inputs inside it. */
export function AlsoOffer({ offers, children }: { offers: Offer[]; children: ReactNode }) {
  return <Offered value={[...offers, ...(use(Offered) ?? [])]}>{children}</Offered>;
}

interface PickerProps {
  label: string;
  onPick: (name: string) => void;
  /** Further controls beside its button. */
  beside?: ReactNode;
  children: ReactNode;
}

/** Puts the list of fields at an input. */
export function FieldPicker({ label, onPick, beside, children }: PickerProps) {
  const offers = use(Offered);
  const button = useRef<HTMLButtonElement>(null);
  const [isOpen, setOpen] = useState(false);
  const close = () => {
    setOpen(false);
    button.current?.focus();
  };
  return (
    <div
      className={styles.picking}
      onKeyDown={(event) => {
        if (event.key !== 'Escape' || !isOpen) return;
        event.stopPropagation();
        close();
      }}
    >
      {children}
      <div className={styles.beside}>
        {beside}
        {offers && (
          <IconButton
            ref={button}
            icon={Braces}
            label={t(`Insert a field into ${label}`, `Feld in ${label} einfügen`)}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          />
        )}
      </div>
      {isOpen && (
        <div className={styles.offers}>
          {offers?.length === 0 && (
            <p className="soft">
              {t('Nothing fills a field before this step.', 'Vor diesem Schritt wird kein Feld gefüllt.')}
            </p>
          )}
          {offers?.map(({ name, isExternal }) => (
            <button
              key={name}
              type="button"
              onClick={() => {
                close();
                onPick(name);
              }}
            >
              <code>{name}</code> {isExternal && <ExternalMark />}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
